extends: en
name: Weekend
first_number: 301
