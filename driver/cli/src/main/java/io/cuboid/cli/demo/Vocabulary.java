package io.cuboid.cli.demo;

import java.util.List;

/** The words that the made-up tables share. */
final class Vocabulary {
  static final int EMPLOYEES = 9_000;

  static final List<Job> JOBS =
      List.of(
          new Job("AC_ACCOUNT", "Public Accountant"),
          new Job("AC_MGR", "Accounting Manager"),
          new Job("AD_ASST", "Administration Assistant"),
          new Job("AD_PRES", "President"),
          new Job("AD_VP", "Vice President"),
          new Job("FI_ACCOUNT", "Accountant"),
          new Job("FI_MGR", "Finance Manager"),
          new Job("HR_REP", "Recruiter"),
          new Job("IT_PROG", "Programmer"),
          new Job("MK_MAN", "Marketing Manager"),
          new Job("MK_REP", "Marketing Representative"),
          new Job("PR_REP", "Press Officer"),
          new Job("PU_CLERK", "Purchasing Clerk"),
          new Job("PU_MAN", "Purchasing Manager"),
          new Job("SA_MAN", "Sales Manager"),
          new Job("SA_REP", "Sales Representative"),
          new Job("SH_CLERK", "Shipping Clerk"),
          new Job("ST_CLERK", "Stock Clerk"),
          new Job("ST_MAN", "Stock Manager"));

  static final List<Department> DEPARTMENTS =
      List.of(
          new Department(10, "Administration"),
          new Department(20, "Marketing"),
          new Department(30, "Purchasing"),
          new Department(40, "Human Resources"),
          new Department(50, "Shipping"),
          new Department(60, "IT"),
          new Department(70, "Public Relations"),
          new Department(80, "Sales"),
          new Department(90, "Executive"),
          new Department(100, "Finance"),
          new Department(110, "Accounting"));

  static final List<String> REGIONS = List.of("Central", "East", "North", "South", "West");

  private static final String CONSONANTS = "bdfgklmnprstvz";
  private static final String VOWELS = "aeiou";
  private static final int SYLLABLES = CONSONANTS.length() * VOWELS.length();

  /** A prime that shares no factor with any count of words, so stepping by it repeats none. */
  private static final long STRIDE = 104_729;

  record Job(String id, String title) {}

  record Department(int id, String name) {}

  private Vocabulary() {}

  /**
   * A made-up word. Each index below 70 to the power of {@code syllables} gives a different one.
   */
  static String name(int index, int syllables) {
    StringBuilder word = new StringBuilder();
    long digits = index * STRIDE;
    for (int place = 0; place < syllables; place++) {
      int syllable = (int) (digits % SYLLABLES);
      digits /= SYLLABLES;
      word.append(CONSONANTS.charAt(syllable / VOWELS.length()));
      word.append(VOWELS.charAt(syllable % VOWELS.length()));
    }
    word.setCharAt(0, Character.toUpperCase(word.charAt(0)));
    return word.toString();
  }
}
