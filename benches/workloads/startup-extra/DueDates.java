// Start-up: parses, adds to and formats dates with java.time, and switches on an enum.
import java.time.*;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;

public class DueDates {
    public static void main(String[] args) {
        DateTimeFormatter longForm = DateTimeFormatter.ofPattern("EEEE, d MMMM yyyy", Locale.US);
        LocalDate today = LocalDate.of(2024, Month.MARCH, 15);
        for (String borrowed : List.of("2024-01-27", "2024-02-11", "2024-03-05")) {
            LocalDate due = LocalDate.parse(borrowed).plusWeeks(3);
            due = switch (due.getDayOfWeek()) {
                case SATURDAY -> due.plusDays(2);
                case SUNDAY -> due.plusDays(1);
                default -> due;
            };
            long late = ChronoUnit.DAYS.between(due, today);
            System.out.println(due.format(longForm) + (late > 0 ? ": " + late + " days late" : ": on time"));
        }
        System.out.println("open for " + Duration.between(LocalTime.of(9, 30), LocalTime.of(17, 0)));
        System.out.println("the clock is past that day: " + LocalDateTime.now().isAfter(today.atStartOfDay()));
    }
}
