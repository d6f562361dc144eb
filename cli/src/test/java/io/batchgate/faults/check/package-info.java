/** What senders were told, and the checks of it. Nothing here uses the product's code. */
package io.batchgate.faults.check;
