extends: _crm
name: COMPLAINT
extent: ADD
severity: info
new-codes: allow
columns:
  - { name: complaint_no, type: varchar(16), key: true }
  - { name: customer_no,  type: varchar(16) }
  - { name: channel,      type: varchar(8), values: [PHONE, COUNTER, EMAIL] }
  - { name: raised_at,    type: timestamp }
targets:
  EDW: { load: { database: warehouse, table: complaint } }
