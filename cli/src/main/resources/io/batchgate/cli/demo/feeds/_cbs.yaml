source: CBS
owner: core-banking@example.com
due: "T+1 06:00"
since: "@SINCE@"
format: { encoding: GB18030, delimiter: "|" }
