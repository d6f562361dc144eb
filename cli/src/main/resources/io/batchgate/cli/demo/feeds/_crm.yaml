source: CRM
owner: customer-care@example.com
due: "T+1 06:00"
since: "@SINCE@"
format: { delimiter: ",", header: true }
