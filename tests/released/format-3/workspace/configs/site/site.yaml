format: 1
name: {en: Morning Ladders, nb: Morgenstiger}
colours: {accent: "#1f5fa8"}
