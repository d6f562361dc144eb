extends: _crm
name: CUSTOMER
corrections: hold
columns:
  - { name: customer_no, type: varchar(16), key: true }
  - { name: full_name,   type: varchar(60) }
  - { name: segment,     type: varchar(10), values: [RETAIL, PREMIER, BUSINESS] }
  - { name: branch_no,   type: varchar(16) }
targets:
  EDW: { load: { database: warehouse, table: customer, mode: upsert } }
