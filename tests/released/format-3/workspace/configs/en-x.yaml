extends: en
name: English too
