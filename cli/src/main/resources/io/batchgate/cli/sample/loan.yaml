source: CBS
name: LOAN
format: { encoding: GB18030, delimiter: ",", header: true }
columns:
  - { name: loan_no,   type: varchar(16), key: true }
  - { name: borrower,  type: varchar(60) }
  - { name: principal, type: "decimal(18,2)", required: true }
  - { name: due,       type: date }
targets:
  EDW: { load: { database: warehouse, table: loan } }
