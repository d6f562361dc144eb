after: [deposit-totals, loan, fx-rate, domestic-payment]
owner: treasury@example.com
severity: critical
due: "T+1 06:00"
since: "@SINCE@"
steps:
  - sql: { database: warehouse, file: sql/liquidity-report.sql }
    idempotent: true
