extends: _cbs
name: LOAN
severity: critical
columns:
  - { name: loan_no,   type: varchar(16), key: true }
  - { name: borrower,  type: varchar(60) }
  - { name: currency,  type: varchar(3), values: [CNY, USD, HKD, EUR] }
  - { name: principal, type: "decimal(18,2)", required: true }
  - { name: matures,   type: date }
targets:
  EDW: { load: { database: warehouse, table: loan, mode: replace } }
