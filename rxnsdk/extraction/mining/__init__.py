"""Find the phrases that signal each action in a corpus, as in ActionIE's section 3.3."""
