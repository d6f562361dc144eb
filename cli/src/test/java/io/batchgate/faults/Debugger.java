package io.batchgate.faults;

import com.sun.jdi.Bootstrap;
import com.sun.jdi.IncompatibleThreadStateException;
import com.sun.jdi.Method;
import com.sun.jdi.ReferenceType;
import com.sun.jdi.ThreadReference;
import com.sun.jdi.VirtualMachine;
import com.sun.jdi.connect.AttachingConnector;
import com.sun.jdi.connect.Connector;
import com.sun.jdi.connect.IllegalConnectorArgumentsException;
import com.sun.jdi.event.BreakpointEvent;
import com.sun.jdi.event.ClassPrepareEvent;
import com.sun.jdi.event.Event;
import com.sun.jdi.event.EventSet;
import com.sun.jdi.request.ClassPrepareRequest;
import com.sun.jdi.request.EventRequest;
import com.sun.jdi.request.EventRequestManager;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** Holds a gateway's threads at exact points, from outside, so that the product needs no hooks. */
final class Debugger {
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    private final VirtualMachine gateway;
    private final EventRequestManager requests;

    /** The start of a method, when it is reached from within another. Both are given as {@code Class.method}. */
    record Point(String method, String within) {}

    Debugger(Node node) throws IOException, IllegalConnectorArgumentsException {
        AttachingConnector socket = Bootstrap.virtualMachineManager().attachingConnectors().stream()
                .filter(connector -> connector.transport().name().equals("dt_socket"))
                .findFirst()
                .orElseThrow();
        Map<String, Connector.Argument> address = socket.defaultArguments();
        address.get("hostname").setValue("127.0.0.1");
        address.get("port").setValue(Integer.toString(node.awaitReady().debugPort()));
        gateway = socket.attach(address);
        requests = gateway.eventRequestManager();
    }

    /** Starts something, and returns once that has brought a thread to the point. Only that thread stays held. */
    void hold(Point point, Runnable cause) throws InterruptedException, IncompatibleThreadStateException {
        String type = "." + point.method().substring(0, point.method().indexOf('.'));
        ClassPrepareRequest loading = requests.createClassPrepareRequest();
        loading.addClassFilter("*" + type);
        enable(loading);
        gateway.allClasses().stream()
                .filter(each -> each.name().endsWith(type))
                .forEach(each -> setBreakpoints(each, point));
        cause.run();
        while (!isHeldAt(point)) {
            // Another caller came by, or the class has just been loaded.
        }
        requests.deleteEventRequest(loading);
        requests.deleteAllBreakpoints();
        for (EventSet late = gateway.eventQueue().remove(1);
                late != null;
                late = gateway.eventQueue().remove(1)) {
            late.resume();
        }
    }

    /** Stops every thread, as a frozen machine would. */
    void freeze() {
        gateway.suspend();
    }

    /** Lets a frozen gateway go on, the held thread included. */
    void wake() {
        gateway.resume();
        gateway.resume();
    }

    void detach() {
        gateway.dispose();
    }

    private boolean isHeldAt(Point point) throws InterruptedException, IncompatibleThreadStateException {
        EventSet events = gateway.eventQueue().remove(PATIENCE.toMillis());
        if (events == null) {
            throw new AssertionError("no thread came to " + point);
        }
        for (Event event : events) {
            if (event instanceof ClassPrepareEvent loaded) {
                setBreakpoints(loaded.referenceType(), point);
            } else if (event instanceof BreakpointEvent hit && isWithin(hit.thread(), point.within())) {
                return true;
            }
        }
        events.resume();
        return false;
    }

    private void setBreakpoints(ReferenceType type, Point point) {
        List<Method> methods =
                type.methodsByName(point.method().substring(point.method().indexOf('.') + 1));
        methods.forEach(method -> enable(requests.createBreakpointRequest(method.location())));
    }

    private static void enable(EventRequest request) {
        request.setSuspendPolicy(EventRequest.SUSPEND_EVENT_THREAD);
        request.enable();
    }

    private static boolean isWithin(ThreadReference thread, String caller) throws IncompatibleThreadStateException {
        return thread.frames().stream()
                .map(frame -> frame.location().method())
                .anyMatch(method -> (method.declaringType().name() + "." + method.name()).endsWith("." + caller));
    }
}
