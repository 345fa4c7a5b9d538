package io.cuboid.planner.statement;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * What is masked stays out of the root and of backups, so neither too little nor too much may be.
 */
class SecretMaskTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
    password | a${B} | ***
    password | ${B} | ${B}
    password | '' | ''
    api_key | abc | ***
    webhook | https://hooks/abc | ***
    user | bi | bi
    url | http://bi:a/b@c@host:9200 | http://bi:***@host:9200
    url | http://bi:123@host/?a=b | http://bi:***@host/?a=***
    url | jdbc:x://host/?private_key_base64=a==&db=shop | jdbc:x://host/?private_key_base64=***&db=shop
    url | jdbc:x://host/?extraHeaders=Authorization:Bearer a | jdbc:x://host/?extraHeaders=***
    url | jdbc:x://host;databaseName=shop;encrypt=true;jwt={a;b} | jdbc:x://host;databaseName=shop;encrypt=true;jwt=***
    url | jdbc:x://host;jwt=${A};encrypt=true | jdbc:x://host;jwt=${A};encrypt=true
    url | jdbc:x://host/db?sslMode=REQUIRED&serverTimezone=UTC | jdbc:x://host/db?sslMode=REQUIRED&serverTimezone=UTC
    path | exports/year=2026 | exports/year=2026
    url | jdbc:x://host:1/db?password=a&ssl=true | jdbc:x://host:1/db?password=***&ssl=true
    url | jdbc:x://host;user=bi;Password = a | jdbc:x://host;user=bi;Password =***
    url | jdbc:x://host/db?private_key_passphrase=a | jdbc:x://host/db?private_key_passphrase=***
    url | jdbc:oracle:thin:bi/a@//host:1521/db | jdbc:oracle:thin:bi/***@//host:1521/db
    url | jdbc:oracle:thin:bi/${A}@host:1521/db | jdbc:oracle:thin:bi/${A}@host:1521/db
    url | jdbc:oracle:thin:@//host:1521/db | jdbc:oracle:thin:@//host:1521/db
    url | jdbc:x://host:1/db?user=bi@shop | jdbc:x://host:1/db?user=bi@shop
    """)
  void masks(String option, String typed, String masked) {
    assertThat(SecretMask.mask(option, typed)).isEqualTo(masked);
  }
}
