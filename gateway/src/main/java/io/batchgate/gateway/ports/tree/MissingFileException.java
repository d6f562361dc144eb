package io.batchgate.gateway.ports.tree;

/** A path that does not exist, with the reason why it cannot. */
public final class MissingFileException extends NoSuchFileException implements Translatable {
private final Message reason;

MissingFileException(TreePath path, Message reason) {
super(path.toString(), null, reason.toString());
this.reason = reason;
}

@Override
public Message message() { return reason; }
}
