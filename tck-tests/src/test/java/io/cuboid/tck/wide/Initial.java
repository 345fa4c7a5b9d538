package io.cuboid.tck.wide;

import io.cuboid.spi.extension.ScalarFunction;
import io.cuboid.spi.type.Type;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** A user's function that has a twin on Flink. */
public final class Initial implements ScalarFunction {
  static final Path JAR = Path.of("target", "initial.jar").toAbsolutePath();

  @Override
  public String name() {
    return "initial";
  }

  @Override
  public List<Type> parameters() {
    return List.of(Type.VARCHAR);
  }

  @Override
  public Type result() {
    return Type.VARCHAR;
  }

  @Override
  public Object apply(List<Object> arguments) {
    return ((String) arguments.get(0))
        .codePoints()
        .mapToObj(Character::toString)
        .findFirst()
        .orElse("-");
  }

  @Override
  public Optional<OnFlink> onFlink() {
    return Optional.of(new OnFlink("FlinkInitial", JAR.toUri().toString()));
  }
}
