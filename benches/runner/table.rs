//! A Markdown table of figures, printed row by row and closed by the geometric mean of each column.

#[derive(Clone, Copy)]
pub enum Unit {
    Milliseconds,
    Megabytes,
    Ratio,
}

pub struct Figure {
    pub heading: String,
    pub unit: Unit,
    pub value: f64,
}

#[derive(Default)]
pub struct Table {
    rows: Vec<Vec<Figure>>,
}

impl Table {
    pub fn add(&mut self, name: &str, row: Vec<Figure>) {
        if self.rows.is_empty() {
            print_line("program", &row, |figure| figure.heading.clone());
            print_line(&"-".repeat(NAME_WIDTH), &row, |figure| "-".repeat(figure.width() - 1) + ":");
        }
        print_line(name, &row, Figure::text);
        self.rows.push(row);
    }

    pub fn finish(mut self) {
        let Some(mut means) = self.rows.pop() else { return };
        for (column, mean) in means.iter_mut().enumerate() {
            let logarithms = mean.value.ln() + self.rows.iter().map(|row| row[column].value.ln()).sum::<f64>();
            mean.value = (logarithms / (self.rows.len() + 1) as f64).exp();
        }
        print_line("**geometric mean**", &means, Figure::text);
    }
}

impl Figure {
    fn text(&self) -> String {
        match self.unit {
            Unit::Milliseconds if self.value < 100.0 => format!("{:.1} ms", self.value),
            Unit::Milliseconds => format!("{:.0} ms", self.value),
            Unit::Megabytes => format!("{:.0} MB", self.value),
            Unit::Ratio => format!("{:.2}x", self.value),
        }
    }

    fn width(&self) -> usize {
        self.heading.len().max(8)
    }
}

const NAME_WIDTH: usize = 18;

fn print_line(name: &str, row: &[Figure], cell: impl Fn(&Figure) -> String) {
    let cells: String = row.iter().map(|figure| format!(" {:>1$} |", cell(figure), figure.width())).collect();
    println!("| {name:NAME_WIDTH$} |{cells}");
}
