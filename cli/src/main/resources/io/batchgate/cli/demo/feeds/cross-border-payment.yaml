extends: _pay
name: CROSS-BORDER-PAYMENT
extent: ADD
calendar: weekdays
columns:
  - { name: payment_no, type: varchar(16), key: true }
  - { name: account_no, type: varchar(16) }
  - { name: currency,   type: varchar(3), values: [USD, HKD, EUR] }
  - { name: amount,     type: "decimal(18,2)", required: true }
  - { name: settled_at, type: timestamp }
targets:
  EDW: { load: { database: warehouse, table: cross_border_payment } }
