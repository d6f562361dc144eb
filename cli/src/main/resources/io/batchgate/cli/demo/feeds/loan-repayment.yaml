extends: _cbs
name: LOAN-REPAYMENT
extent: ADD
calendar: weekdays
columns:
  - { name: repayment_no, type: varchar(16), key: true }
  - { name: loan_no,      type: varchar(16) }
  - { name: amount,       type: "decimal(18,2)", required: true }
targets:
  EDW: { load: { database: warehouse, table: loan_repayment } }
