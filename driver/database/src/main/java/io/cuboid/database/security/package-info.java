/** Users, roles and rights: how they are stored, logins, and which statements a user may run. */
@NullMarked
package io.cuboid.database.security;

import org.jspecify.annotations.NullMarked;
