//! The flag that turns the search for repairs off.

#[derive(clap::Args)]
pub struct RepairOptions {
    /// Do not search for a small edit that makes a failing program pass [env: VIVA_NO_REPAIR=1]
    #[arg(long)]
    no_repair: bool,
}

impl RepairOptions {
    pub fn searches(&self) -> bool {
        !self.no_repair && std::env::var_os("VIVA_NO_REPAIR").is_none_or(|value| value != "1")
    }
}
