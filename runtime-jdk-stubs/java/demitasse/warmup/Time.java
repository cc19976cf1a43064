package demitasse.warmup;

import static demitasse.warmup.Warmup.show;

import java.text.SimpleDateFormat;
import java.time.*;
import java.time.format.DateTimeFormatter;
import java.time.format.TextStyle;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAdjusters;
import java.util.Calendar;
import java.util.Date;
import java.util.Locale;

/** Dates and times, in both of the JDK's libraries. */
final class Time {
    private Time() {}

    static void run() {
        LocalDate date = LocalDate.parse("2024-01-31").plusDays(30).plusMonths(1).minusYears(1);
        LocalDateTime moment = date.with(TemporalAdjusters.lastDayOfMonth()).atTime(LocalTime.of(9, 30));
        show(date, date.getDayOfWeek(), date.isLeapYear(), YearMonth.from(date), Period.between(date, LocalDate.now()));
        show(ChronoUnit.DAYS.between(moment, LocalDateTime.now()), Duration.between(Instant.EPOCH, Instant.now()));
        show(moment.atZone(ZoneId.of("America/New_York")).withZoneSameInstant(ZoneId.of("UTC")), ZonedDateTime.now());
        show(moment.atOffset(ZoneOffset.UTC).toInstant(), moment.format(DateTimeFormatter.ISO_LOCAL_DATE_TIME));
        for (Locale locale : Text.LOCALES) {
            Locale.setDefault(locale);
            DateTimeFormatter numeric = DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss");
            show(LocalDateTime.parse(numeric.format(moment), numeric));
            show(moment.format(DateTimeFormatter.ofPattern("EEE EEEE d MMM MMMM uuuu h:mm a")));
            show(date.getMonth().getDisplayName(TextStyle.FULL, locale), Calendar.getInstance().get(Calendar.YEAR));
            show(new SimpleDateFormat("yyyy-MM-dd HH:mm:ss").format(new Date()));
        }
        show(new Date());
    }
}
