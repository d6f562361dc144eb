source: CARD
owner: cards@example.com
due: "T+1 06:00"
since: "@SINCE@"
format: { delimiter: "|" }
