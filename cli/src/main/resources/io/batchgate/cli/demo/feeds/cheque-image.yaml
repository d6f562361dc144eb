# With no format and no columns, a feed carries any bytes.
source: CBS
name: CHEQUE-IMAGE
owner: core-banking@example.com
due: "T+1 06:00"
since: "@SINCE@"
targets:
  HQ: {}
