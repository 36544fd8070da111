//! Huge pages make a large store load a fifth faster, but double the memory of everything else.

/// Turns them off or on for the memory that this process touches from now on.
pub fn allow_huge_pages(allow: bool) {
    #[cfg(target_os = "linux")]
    let _ = rustix::thread::disable_transparent_huge_pages(!allow);
    #[cfg(not(target_os = "linux"))]
    let _ = allow;
}
