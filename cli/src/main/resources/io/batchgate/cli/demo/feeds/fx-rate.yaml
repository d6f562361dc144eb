extends: _trs
name: FX-RATE
due: "T+1 02:00"
severity: critical
columns:
  - { name: quote_no,  type: varchar(16), key: true }
  - { name: currency,  type: varchar(3), values: [CNY, USD, HKD, EUR] }
  - { name: rate,      type: "decimal(12,6)", required: true }
  - { name: quoted_at, type: timestamp }
targets:
  EDW: { load: { database: warehouse, table: fx_rate, mode: replace } }
