after: [deposit-account, deposit-transaction]
owner: warehouse@example.com
due: "T+1 06:00"
since: "@SINCE@"
steps:
  - sql: { database: warehouse, file: sql/deposit-totals.sql }
    idempotent: true
