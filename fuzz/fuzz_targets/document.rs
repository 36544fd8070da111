//! Any bytes must parse without a panic, into items that are safe to print on one line.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for item in handoffs::parse_items("1-a.md", bytes) {
        assert!(!item.text.contains(char::is_control), "{item:?}");
        assert!(item.line >= 1 && item.id.len() == 8, "{item:?}");
    }
});
