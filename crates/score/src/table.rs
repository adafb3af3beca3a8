//! The counts of jobs, printed as a table.

/// What one job came to, or several.
#[derive(Clone, Copy, Default)]
pub struct Counts {
    pub solved: usize,
    pub calls: usize,
    /// The text that a model would read.
    pub bytes: usize,
    pub refusals: usize,
    pub unknowns: usize,
    /// Jobs in which every step was `completed`, and the app's files say otherwise.
    pub wrong: usize,
    /// Jobs in which the person lost a key, their focus or their pointer.
    pub disturbed: usize,
}

impl Counts {
    fn columns(self) -> [usize; 7] {
        let Self { solved, calls, bytes, refusals, unknowns, wrong, disturbed } = self;
        [solved, calls, bytes, refusals, unknowns, wrong, disturbed]
    }
}

pub struct Table(Vec<Counts>);

impl Table {
    pub fn start() -> Self {
        println!("| Job | Solved | Calls | Bytes | Refusals | Unknowns | Wrong | Disturbed |");
        println!("|---|---|---|---|---|---|---|---|");
        Self(Vec::new())
    }

    pub fn add(&mut self, name: &str, counts: Counts) {
        print_row(name, counts.columns());
        self.0.push(counts);
    }

    /// Prints the sums. True if every job was solved without a fault.
    pub fn finish(self) -> bool {
        let sum = |column| self.0.iter().map(|it| it.columns()[column]).sum();
        print_row(&format!("All {}", self.0.len()), std::array::from_fn(sum));
        self.0.iter().all(|it| it.solved == 1 && it.unknowns + it.disturbed == 0)
    }
}

fn print_row(name: &str, columns: [usize; 7]) {
    println!("| {name} | {} |", columns.map(|it| it.to_string()).join(" | "));
}
