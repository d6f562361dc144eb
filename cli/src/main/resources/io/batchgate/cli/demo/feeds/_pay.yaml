source: PAY
owner: payments@example.com
due: "T+1 06:00"
since: "@SINCE@"
format: { delimiter: "|", header: true }
