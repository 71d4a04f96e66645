# A British edition. To switch it on, copy this file to configs/.
extends: en
name: British English
marks: [en/british.csv]
spellings: en/british-spellings.csv
