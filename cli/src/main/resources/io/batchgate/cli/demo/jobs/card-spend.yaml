after: [card-transaction, card-account]
owner: cards@example.com
due: "T+1 06:00"
since: "@SINCE@"
steps:
  - sql: { database: warehouse, file: sql/card-spend.sql }
    idempotent: true
