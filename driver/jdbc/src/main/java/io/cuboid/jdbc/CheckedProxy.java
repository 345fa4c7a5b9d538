package io.cuboid.jdbc;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.SQLException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A dynamic proxy for a JDBC interface whose methods are too many, and too rarely called, to wrap
 * one by one. Each call is checked first, and every failure gets a SQLState.
 */
final class CheckedProxy implements InvocationHandler {
  private final Object target;
  private final Check check;

  /** Looks at a call's arguments before it is made. */
  interface Check {
    void before(Method method, @Nullable Object[] arguments) throws SQLException;
  }

  private CheckedProxy(Object target, Check check) {
    this.target = target;
    this.check = check;
  }

  static <T> T of(Class<T> type, Object target, Check check) {
    Class<?>[] types = {type};
    return type.cast(
        Proxy.newProxyInstance(
            CheckedProxy.class.getClassLoader(), types, new CheckedProxy(target, check)));
  }

  @Override
  public @Nullable Object invoke(Object proxy, Method method, Object @Nullable [] given)
      throws Throwable {
    Object[] arguments = given == null ? new Object[0] : given;
    return switch (method.getName()) {
      case "equals" -> proxy == arguments[0];
      case "unwrap" -> SqlExceptions.unwrap(proxy, (Class<?>) arguments[0]);
      case "isWrapperFor" -> ((Class<?>) arguments[0]).isInstance(proxy);
      default -> forward(method, arguments);
    };
  }

  private @Nullable Object forward(Method method, Object[] arguments) throws Throwable {
    check.before(method, arguments);
    try {
      return method.invoke(target, arguments);
    } catch (InvocationTargetException e) {
      throw SqlExceptions.translate(Objects.requireNonNull(e.getCause()));
    }
  }
}
