extends: _trs
name: BOND-POSITION
calendar: weekdays
columns:
  - { name: bond_no,    type: varchar(16), key: true }
  - { name: currency,   type: varchar(3), values: [CNY, USD, HKD, EUR] }
  - { name: face_value, type: "decimal(18,2)", required: true }
  - { name: matures,    type: date }
targets:
  EDW: { load: { database: warehouse, table: bond_position, mode: replace } }
