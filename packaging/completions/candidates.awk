# Prints what may come at the end of a command line, whose words after the first are the arguments.
# Each line is a word, a tab and its meaning; or else :files, :commands or :users, which the shell
# knows best. It learns from the --help of $program, so it never asks a driver.
#
# It is put into each script between single quotes, so it holds none, nor a double backslash.

function offer(word, meaning) {
	if (index(lead word, typed) == 1)
		print lead word "\t" meaning
}

function offer_each(list,    words, count, i) {
	count = split(list, words, " ")
	for (i = 1; i <= count; i++)
		offer(words[i], "")
}

# Returns the last of them, whose meaning may go on in the next line.
function learn_flags(line,    parts, names, count, i, name) {
	split(substr(line, 3), parts, "  +")
	count = split(parts[1], names, ", ")
	for (i = 1; i <= count; i++) {
		name = names[i]
		sub(/ .*/, "", name)
		value_of[name] = substr(names[i], length(name) + 2)
		meaning_of[name] = parts[2]
	}
	return name
}

function learn_actions(line) {
	sub(/^(Usage:)? *accelctl [a-z]+ *\[?/, "", line)
	sub(/[^a-z|].*/, "", line)
	gsub(/\|/, " ", line)
	if (line != "")
		actions = actions " " line
}

function learn(command,    help, line, section, words, flag) {
	help = "\"$program\" " command " --help 2>/dev/null"
	while ((help | getline line) > 0) {
		if (line ~ /^[A-Z]/)
			section = line
		split(line, words, " ")
		if (line !~ /^   /)
			flag = ""
		if (line ~ /^  --/)
			flag = learn_flags(line)
		else if (flag != "")
			meaning_of[flag] = meaning_of[flag] " " substr(line, match(line, /[^ ]/))
		else if (section ~ /^Usage/ && command != "")
			learn_actions(line)
		else if (section ~ /^Commands/ && line ~ /^  [a-z]/)
			summary_of[words[1]] = substr(line, match(line, /[A-Z]/))
		else if (section ~ /^Fields/ && line ~ /^  [a-z]/)
			fields = fields " " line
		for (; command == "" && match(line, /demo:[a-z0-9]+/); line = substr(line, RSTART + RLENGTH))
			if (!index(demos, substr(line, RSTART, RLENGTH)))
				demos = demos " " substr(line, RSTART, RLENGTH)
	}
	close(help)
}

function offer_values(flag) {
	if (flag ~ /^--(fields|sources|gpu-freq)$/ && match(typed, /.*,/))
		lead = substr(typed, 1, RLENGTH)
	gsub(/\*/, "", fields)
	if (flag == "--fields")
		offer_each("all" fields)
	else if (flag == "--sources")
		offer_each("auto kernel nvml cuda level-zero tools")
	else if (flag == "--isolation")
		offer_each("all libraries none")
	else if (flag == "--gpu-freq")
		offer_each("low medium high highm1 verbose")
	else if (flag == "--machine-format")
		offer_each("capture directory nvidia-smi-csv nvidia-smi-xml nvidia-smi-text " \
			   "nvidia-smi-topo amd-smi hl-smi tt-smi neuron-ls slurm")
	else if (flag == "--machine")
		offer_each(demos)
	else if (flag == "--user")
		print ":users"
	if (value_of[flag] ~ /^(FILE|PATH)$/)
		print ":files"
}

BEGIN {
	typed = ARGV[ARGC - 1]
	learn("")
	for (i = 1; i < ARGC - 1; i++) {
		word = ARGV[i]
		if (awaited != "") {
			awaited = ""
		} else if (command == "run" && (word == "--" || word !~ /^-/)) {
			print (word == "--" && i == ARGC - 2 ? ":commands" : ":files")
			exit
		} else if (word ~ /^-/) {
			awaited = (word in value_of) && value_of[word] != "" ? word : ""
		} else if (command != "") {
			actions = ""
		} else if (word in summary_of) {
			learn(command = word)
		}
	}
	if (command == "")
		learn("list")

	if (awaited != "") {
		offer_values(awaited)
	} else if (match(typed, /^--[a-z-]+=/)) {
		lead = substr(typed, 1, RLENGTH)
		offer_values(substr(typed, 1, RLENGTH - 1))
	} else if (typed ~ /^-/) {
		for (word in meaning_of)
			offer(word, meaning_of[word])
	} else if (command == "") {
		for (word in summary_of)
			offer(word, summary_of[word])
	} else if (command == "run") {
		print ":commands"
	} else {
		offer_each(actions)
	}
}
