/** The made-up bank of {@code demo --stay}. It reaches the gateway only as systems and operators do. */
package io.batchgate.cli.demo;
