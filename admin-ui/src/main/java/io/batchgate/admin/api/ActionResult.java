package io.batchgate.admin.api;

import io.batchgate.message.Message;

/** The result of a change. */
record ActionResult(Message message) {}
