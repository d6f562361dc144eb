package io.batchgate.gateway.ledger;

import com.google.common.collect.ImmutableMap;
import io.batchgate.gateway.ledger.model.Contact;
import java.util.Map;
import org.springframework.jdbc.core.RowMapper;

/** The last contact with each system and endpoint. */
public record Contacts(LedgerSql sql) {
    private static final RowMapper<Contact> ROW = RecordMapper.of(Contact.class, "at, address, fault");

    public record Party(String key) {
        public static Party system(String code) {
            return new Party("system " + code);
        }

        public static Party endpoint(String name) {
            return new Party("endpoint " + name);
        }
    }

    /** A contact with no time, which is a failed try, leaves the time of the last good one. */
    public void record(Party party, Contact contact) {
        sql.update("""
                insert into contact (party, at, address, fault) values (?, ?, ?, ?) on conflict (party) do update
                set at = coalesce(excluded.at, contact.at), address = excluded.address, fault = excluded.fault""", party.key(), contact.at(), contact.address(), contact.fault());
    }

    public Map<Party, Contact> all() {
        RowMapper<Map.Entry<Party, Contact>> entry =
                (row, number) -> Map.entry(new Party(row.getString("party")), ROW.mapRow(row, number));
        return ImmutableMap.copyOf(sql.list("select * from contact", entry));
    }
}
