//! The command-line options of every command that reads a table.

use super::number::Decimal;
use super::time::DateOrder;

#[derive(Clone, Default, clap::Args)]
#[command(next_help_heading = "Reading the table")]
pub(crate) struct ReadOptions {
    /// The column of time labels [default: the first]
    #[arg(long, value_name = "COL")]
    pub(crate) time: Option<String>,

    /// Columns that are not experts
    #[arg(long, value_name = "COL,...")]
    pub(crate) ignore: Vec<String>,

    /// A further marker of a missing value, such as -999
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub(crate) missing: Vec<String>,

    /// The decimal mark, where the file leaves it open, as 1,234 does
    #[arg(long, value_name = "MARK")]
    pub(crate) decimal: Option<Decimal>,

    /// The order of day and month, where the file leaves it open, as 01/02/2024 does
    #[arg(long, value_name = "ORDER")]
    pub(crate) dates: Option<DateOrder>,

    /// Take the rows in the file's order, and their labels as plain text
    #[arg(long)]
    pub(crate) keep_order: bool,

    /// What else the command can make of a column of text, to end the message that refuses one.
    #[arg(skip)]
    pub(crate) uses_of_text: &'static str,
}
