source: TRS
owner: treasury@example.com
due: "T+1 06:00"
since: "@SINCE@"
format: { delimiter: ",", header: true }
