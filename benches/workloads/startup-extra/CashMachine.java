// Start-up: a class hierarchy, a checked exception, and money in BigDecimal printed with java.text formats.
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.text.DecimalFormat;
import java.text.NumberFormat;
import java.util.Locale;

public class CashMachine {
    static class InsufficientFunds extends Exception {
        InsufficientFunds(BigDecimal missing) { super("short by " + missing); }
    }

    abstract static class Account {
        BigDecimal balance = new BigDecimal("1250.00");

        abstract BigDecimal rate();

        void withdraw(BigDecimal amount) throws InsufficientFunds {
            if (amount.compareTo(balance) > 0) throw new InsufficientFunds(amount.subtract(balance));
            balance = balance.subtract(amount);
        }
    }

    static class Savings extends Account {
        BigDecimal rate() { return new BigDecimal("0.0325"); }
    }

    public static void main(String[] args) {
        Locale.setDefault(Locale.US);
        NumberFormat money = NumberFormat.getCurrencyInstance();
        Account account = new Savings();
        for (String request : new String[] {"200", "19.99", "5000", "ten"}) {
            try {
                account.withdraw(new BigDecimal(request));
                System.out.println("balance " + money.format(account.balance));
            } catch (InsufficientFunds | NumberFormatException e) {
                System.out.println("refused " + request + ": " + e.getClass().getSimpleName());
            }
        }
        BigDecimal interest = account.balance.multiply(account.rate()).setScale(2, RoundingMode.HALF_UP);
        System.out.println(new DecimalFormat("0.00%").format(account.rate()) + " earns " + money.format(interest));
    }
}
