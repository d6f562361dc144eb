package io.batchgate.gateway.config;

import com.google.common.net.InetAddresses;
import io.batchgate.message.Message;
import java.math.BigInteger;
import java.net.InetAddress;

/** A range of addresses, written {@code 10.1.0.0/16}, or one address. */
public record AddressRange(InetAddress base, int prefixLength) {
    static AddressRange parse(String text) {
        String[] parts = text.split("/", 2);
        if (!InetAddresses.isInetAddress(parts[0])) {
            throw Values.expected(Message.of("config.form.address-range"), text);
        }
        InetAddress base = InetAddresses.forString(parts[0]);
        return new AddressRange(base, parts.length == 1 ? bits(base) : Values.integer(parts[1], 0, bits(base)));
    }

    public boolean contains(InetAddress address) {
        return bits(address) == bits(base) && prefix(address).equals(prefix(base));
    }

    private BigInteger prefix(InetAddress address) {
        return InetAddresses.toBigInteger(address).shiftRight(bits(address) - prefixLength);
    }

    private static int bits(InetAddress address) {
        return address.getAddress().length * Byte.SIZE;
    }
}
