//! The grouped help, completions and the man page, all from the same definitions.

use super::args;
use clap::{Command, CommandFactory};
use clap_complete::Shell;

const GROUPS: [(&str, &[&str]); 8] = [
    ("Every session", &["resume", "recall", "note", "new", "due", "milestone"]),
    ("For the person in charge", &["board", "log"]),
    ("Looking things up", &["list", "show", "search", "generate", "activity"]),
    ("Items", &["items", "review", "done", "drop", "keep", "reopen", "pin", "unpin"]),
    ("Handing work to another agent", &["spawn", "load", "chain", "plan"]),
    ("Setting up", &["init", "install", "uninstall", "completions", "man"]),
    ("Upkeep", &["check", "watch"]),
    ("Run by git and agents", &["hook", "mcp"]),
];

/// `handoff`, with its commands listed by job.
pub fn handoff() -> Command {
    let command = args::Handoff::command();
    let heading = *command.get_styles().get_header();
    let line = |name: &&str| {
        command
            .find_subcommand(name)
            .and_then(Command::get_about)
            .map(|about| format!("  {name:<12} {about}\n"))
    };
    let groups: String = GROUPS
        .iter()
        .map(|(job, names)| {
            format!(
                "{heading}{job}:{heading:#}\n{}\n",
                names.iter().filter_map(line).collect::<String>()
            )
        })
        .collect();
    command.help_template(format!("{{about}}\n\n{{usage-heading}} {{usage}}\n\n{groups}{heading}Options of every command:{heading:#}\n{{options}}{{after-help}}"))
}

pub fn completions(shell: Shell) -> String {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut args::Handoff::command(), "handoff", &mut script);
    // zsh takes one command to a file, and PowerShell's imports may only stand at the top.
    if matches!(shell, Shell::Bash | Shell::Fish | Shell::Elvish) {
        clap_complete::generate(shell, &mut args::Milestone::command(), "milestone", &mut script);
    }
    String::from_utf8_lossy(&script).into_owned()
}

fn describe(command: &Command, page: &mut Vec<u8>) -> std::io::Result<()> {
    for sub in command.get_subcommands().filter(|sub| sub.get_name() != "help") {
        let own = sub.clone().mut_args(|arg| {
            if arg.is_global_set() || arg.get_id() == "help" { arg.hide(true) } else { arg }
        });
        let (man, mut text) = (clap_mangen::Man::new(own), Vec::new());
        man.render_synopsis_section(&mut text)?;
        man.render_description_section(&mut text)?;
        man.render_options_section(&mut text)?;
        man.render_extra_section(&mut text)?;
        // One page holds every command, so their own sections become paragraphs.
        let text = String::from_utf8_lossy(&text);
        let lines = text
            .lines()
            .filter(|line| !line.contains(".ds Aq"))
            .map(|line| if line.starts_with(".SH") { ".PP" } else { line });
        page.extend(
            format!(
                ".SS \"{}\"\n{}\n",
                sub.get_bin_name().unwrap_or(sub.get_name()),
                lines.collect::<Vec<_>>().join("\n")
            )
            .bytes(),
        );
        describe(sub, page)?;
    }
    Ok(())
}

pub fn man_page() -> String {
    let (mut command, mut page) = (args::Handoff::command(), Vec::new());
    command.build();
    let man = clap_mangen::Man::new(command.clone());
    let mut render = || {
        man.render_title(&mut page)?;
        man.render_name_section(&mut page)?;
        man.render_synopsis_section(&mut page)?;
        man.render_options_section(&mut page)?;
        page.extend(b".SH COMMANDS\n");
        describe(&command, &mut page)
    };
    // Writing to memory cannot fail.
    drop(render());
    String::from_utf8_lossy(&page).into_owned()
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_command_is_in_one_group() {
        let mut grouped: Vec<&str> =
            super::GROUPS.iter().flat_map(|(_, names)| names.iter().copied()).collect();
        let command = super::handoff();
        let mut defined: Vec<&str> = command.get_subcommands().map(|sub| sub.get_name()).collect();
        grouped.sort();
        defined.sort();
        assert_eq!(grouped, defined);
    }
}
