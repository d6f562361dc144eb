extends: _pay
name: DOMESTIC-PAYMENT
extent: ADD
severity: critical
columns:
  - { name: payment_no, type: varchar(16), key: true }
  - { name: account_no, type: varchar(16) }
  - { name: payee,      type: varchar(60) }
  - { name: amount,     type: "decimal(18,2)", required: true }
  - { name: settled_at, type: timestamp }
targets:
  EDW: { load: { database: warehouse, table: domestic_payment } }
