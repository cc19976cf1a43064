// Derby keeps a database on disk, compiles its queries to classes, and recovers it after a restart.
// classpath: derby.jar
// apt: libderby-java
import java.sql.*;

public class DerbyDatabase {
    public static void main(String[] args) throws Exception {
        try (Connection db = DriverManager.getConnection("jdbc:derby:shop;create=true")) {
            db.setAutoCommit(false);
            db.createStatement().execute("create table sale(id int primary key, drink varchar(9), price decimal(5, 2))");
            PreparedStatement insert = db.prepareStatement("insert into sale values(?, ?, ?)");
            for (int i = 0; i < 1000; i++) {
                insert.setInt(1, i);
                insert.setString(2, "drink " + i % 3);
                insert.setDouble(3, i % 17 / 4.0);
                insert.execute();
            }
            db.commit();
            db.createStatement().execute("delete from sale");
            db.rollback();
        }
        try {
            DriverManager.getConnection("jdbc:derby:shop;shutdown=true");
        } catch (SQLException e) {
            System.out.println(e.getMessage());
        }
        try (Connection db = DriverManager.getConnection("jdbc:derby:shop")) {
            ResultSet rows = db.createStatement().executeQuery("select drink, sum(price) from sale where id > 9 group by drink");
            while (rows.next()) {
                System.out.println(rows.getString(1) + " " + rows.getBigDecimal(2));
            }
        }
    }
}
