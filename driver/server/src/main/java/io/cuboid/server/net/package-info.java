/** What the protocol servers share: accepting sockets, and the limits on an HTTP client. */
@NullMarked
package io.cuboid.server.net;

import org.jspecify.annotations.NullMarked;
