package io.batchgate.gateway.ports.isolation;

/** One kind of request, which can be made about any path. */
record Probe(String name, boolean writes, Request request) {
    interface Request {
        /** All that the answer tells, but for times. */
        String about(String path) throws Exception;
    }
}
