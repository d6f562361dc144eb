package io.batchgate.admin.api;

import io.batchgate.message.Message;
import io.swagger.v3.oas.annotations.media.Schema;

/** The result of a change. */
@Schema(name = "Outcome")
record ActionResult(Message message) {}
