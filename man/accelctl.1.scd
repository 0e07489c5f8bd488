accelctl(1)

# NAME

accelctl - find, map, watch, assign and tune GPUs and AI accelerators

# SYNOPSIS

*accelctl* [_command_] [_flags_]

# DESCRIPTION

*accelctl* works with every GPU and AI accelerator in a Linux machine, whoever
made it. It asks the kernel first, and then whichever of the vendors' libraries
and tools are installed. Those run in worker processes under a deadline, so a
driver that hangs does not hang the command. Looking wakes no sleeping device.

Results go to standard output and messages to standard error. What is unknown is
shown as *-* in a table and *null* in JSON, never as zero.

# FLAGS

Flags may come before or after the command, as *--flag* _value_ or
*--flag*=_value_. These are common to the commands:

*--devices* _list_
	Only these devices, in this order: by index (*0*), partition (*1.2*), id,
	unique prefix of a UUID, PCI address, or alias (*nvml:1*, *cuda:0*).

*--fields* _list_
	Only these fields, or *all*. The *--help* of *list*, *sample* and *ps* names
	them. What is left out is not read.

*--json*, *--csv*
	Output for programs. The default is a table.

*--machine* _path_
	Describe another machine: a capture, a vendor tool's saved output, Slurm's
	fake\_gpus.conf, a directory that holds sys/, proc/ and dev/, or *-* for
	standard input. *demo:h100*, *demo:mi300x*, *demo:workstation* and
	*demo:sick* are simulated machines.

*--machine-format* _name_
	Its format, if its content does not tell: *capture*, *directory*,
	*nvidia-smi-csv*, *nvidia-smi-xml*, *nvidia-smi-text*, *nvidia-smi-topo*,
	*amd-smi*, *hl-smi*, *tt-smi*, *neuron-ls* or *slurm*.

*--columns* _list_
	The query columns of a saved CSV that has no header.

*--sources* _list_
	*auto* (the default), or any of *kernel*, *nvml*, *cuda*, *level-zero* and
	*tools*. A named source is tried even if no hardware suggests it.

*--timeout* _seconds_
	The deadline for each answer from a driver, library or tool. The default is 5
	for a reading, and 60 for a library's start or a tool.

*--isolation* _what_
	What runs in a worker process: *all*, *libraries* or *none*. Only a worker
	can be held to a deadline.

*--strict*
	Exit 1 if there is any problem.

*--verbose*
	Say on standard error what the sources do.

*-h*, *--help*
	Show the help, or that of the command.

*--version*
	Show the release.

# COMMANDS

## list

Lists the accelerators, indexed from 0 in PCI order across all vendors. It is
the default command.

## sample

Shows what they are doing: use, memory, temperature, power, energy, clocks and
more. In JSON each reading is one line, and each value has a status and a
source. Where a rate needs two readings, the first line waits one interval.

*--count* _n_
	How many readings to take (default: 1), or *forever*.

*--interval* _seconds_
	The time from one reading to the next (default: 0.1).

## ps

Shows which processes use each accelerator, whose they are, and how much they
use.

*--count* _n_
	How many readings to take (default: 1), or *forever*.

*--interval* _seconds_
	The time that a rate covers (default: 0.1).

## top

Watches the accelerators and their processes on a live screen. *1* to *5* choose
the overview, graphs, processes, topology or details; *?* lists the other keys,
and *q* quits. It is the program *accelctl-top*, which a build may leave out.

*--interval* _seconds_
	The time from one reading to the next (default: 1).

## topo

Shows how the devices are linked to each other, to the CPUs and to the network.
From worst to best, a link is *SYS* (between NUMA nodes), *NODE* (between host
bridges), *PHB* (through one host bridge), *PXB* (through several PCIe
switches), *PIX* (through one), or a number of fabric links, such as *NV12*.

*--tree*
	As a tree of NUMA nodes, bridges and switches, rather than a matrix.

*--dot*
	For Graphviz.

## visible

Says which devices a process with this environment sees, under which numbers,
and why not the others: for CUDA, ROCr, HIP, Level Zero, Gaudi, Neuron and
Tenstorrent.

*--pid* _pid_
	Take the environment that another process started with.

## pick

Prints the indexes of the best linked devices that this process could use, from
among *--devices* if that is given. It reserves nothing; *run* does.

*--count* _n_
	How many devices (default: 1).

*--include* _list_
	These must be among them.

*--vendor* _name_
	Only this vendor's, such as *nvidia*, *amd* or *intel*.

*--mixed*
	Several vendors and kinds may share the answer.

*--min-memory* _size_, *--min-free-memory* _size_
	Only those with this much in all, or free now: *40G* or *512MiB*, say.

*--idle*
	Only those with no compute process and next to no load.

*--near* _interface_
	Those nearest to a network or RDMA interface first.

*--partitions*
	Partitions, rather than whole devices.

*--force*
	Allow several MIG instances in one job.

*--explain*
	Say why, on standard error.

## export env|docker|cdi|gres|labels

Describes all usable devices, or exactly those of *--devices*, in the form that
another program reads: shell lines that show a job just these devices, flags for
*docker run* and *podman run*, a Container Device Interface spec, Slurm's
gres.conf, or Kubernetes labels for Node Feature Discovery. What is left out or
unknown is said on standard error, and is a failure with *--strict*.

*--output* _file_
	Replace this file in one step. The default is standard output.

*--kind* _kind_
	The CDI spec's kind (default: accelctl.local/device).

## run [--] command [argument...]

Picks and leases devices, runs the command on them and their CPUs, and says what
it cost. Clocks and power limits are restored afterwards, even if *accelctl* is
killed.

The command stays in the caller's process group, and a signal that is sent to
*accelctl* is passed on to it. So one that *kill*(1) sends to the whole group
reaches the command twice. The terminal's, such as Ctrl-C, reach it once.

*--count*, *--include*, *--vendor*, *--mixed*, *--min-memory*, *--min-free-memory*, *--idle*, *--near*, *--partitions*, *--force*
	As for *pick*.

*--gpu-freq*, *--power-limit*, *--dry-run*
	As for *clocks*.

*--wait*
	Queue until other jobs have freed enough devices.

*--no-bind*
	Leave the command's CPUs alone.

*--user* _name_
	Run the command as this user. The default is whoever called *sudo*(8).

*--report* _file_
	Write the account there as JSON.

*--quiet*
	Print no summary.

## job begin|end id

Does what *run* does from a scheduler's hooks. *begin* sets the clocks of
*--devices* and starts an account; *end* restores them and reports. Both are
safe to repeat.

*--slurm-gpus* _list_
	The devices by Slurm's numbers, as in $SLURM\_JOB\_GPUS.

*--gres-conf* _file_
	Refuse those numbers unless this file has them as *export gres* would now.

*--gpu-freq*, *--power-limit*, *--dry-run*
	As for *clocks*.

*--report* _file_
	Write the account there as JSON.

## clocks [show|set|restore]

*show* gives clocks and power limits, and what they may be. *set* changes them
on *--devices*, or else on every device that supports it. *restore* undoes
*set*, and finishes what runs that died have left. Changes need root, and work
on NVML, amdgpu, i915 and xe.

*--gpu-freq* _spec_
	As Slurm's: a number of MHz, *low*, *medium*, *high* or *highm1*, and with
	commas *memory*=_value_ and *verbose*.

*--power-limit* _watts_
	The most that each device may draw.

*--dry-run*
	Show the plan, and change nothing.

*--force*
	With *restore*: also undo the changes of jobs not yet ended.

## serve

Serves Prometheus metrics at /metrics, and its own health at /healthz. It is the
program *accelctl-serve*, which a build may leave out.

*--listen* _address_:_port_
	The default is 127.0.0.1:9400. Port 0 takes a free one.

*--textfile* _file_
	Keep this file up to date for node\_exporter. No port is opened unless
	*--listen* is given too.

*--interval* _seconds_
	The time from one sample to the next (default: 1).

*--dcgm-names*
	Add dcgm-exporter's series, for every vendor.

*--per-process*
	Add series for each process.

*--client-timeout* _seconds_
	The time for a request and its answer (default: 10).

*--release-for* _seconds_
	How long SIGHUP lets go of the drivers, for a reset or a MIG change (default:
	30). SIGUSR1 ends it early.

## doctor

Says what is wrong with the machine's accelerators and how to mend it, and how
each source fared. It exits 1 if there is a fault or a warning.

## verify

Compares accelctl's answers with those of the vendor's own tool, such as
*nvidia-smi*: identity exactly, and moving readings within a tolerance. It
changes nothing and wakes nothing. It exits 1 if something differs, or if
nothing could be compared.

*--against* _file_
	Compare with the tool's saved output, or *-* for standard input, and leave
	out the readings that move. *--machine-format* and *--columns* then describe
	this file.

## capture

Records all that is read from the machine. Anywhere else, and with any later
release, *--machine* _file_ then stands for it.

*--output* _file_
	Where to write it, or *-* for standard output.

*--count* _n_
	How many readings to take (default: 1), or *forever*. Ctrl-C saves those
	taken so far.

*--interval* _seconds_
	The time from one reading to the next (default: 0.1).

*--no-mask*
	Keep host and user names, serial numbers and command lines.

# EXIT STATUS

*0*
	An answer, even one with no devices or with problems.

*1*
	The request cannot be met.

*2*
	Bad usage, or unreadable input.

*run* exits as its command did: or with 125 if *accelctl* itself failed, 126 if
the command cannot run, and 127 if it was not found.

# ENVIRONMENT

*ACCELCTL_MACHINE*
	The default for *--machine*.

*ACCELCTL_STATE_DIR*
	Where leases, jobs and journals lie.

*ACCELCTL_WORKER*
	The path of *accelctl-worker*, if it is not where it was installed.

*ACCELCTL_TOOL_NVIDIA_SMI*, *ACCELCTL_TOOL_AMD_SMI*, *ACCELCTL_TOOL_HL_SMI*, *ACCELCTL_TOOL_TT_SMI*, *ACCELCTL_TOOL_NEURON_LS*
	Words to run in place of that vendor's tool. No shell reads them.

*ACCELCTL_DEVICES*
	Set by *run*, for its command, to the ids of its devices.

*NO_COLOR*
	If it is not empty, there is no colour.

# FILES

/run/accelctl
	Leases, jobs and journals. A user who cannot write there keeps them in
	/tmp/accelctl-_uid_.

# EXAMPLES

Look at a simulated server:

	accelctl topo --machine demo:h100

Log power for a minute:

	accelctl sample --csv --count 60 --interval 1 --fields power\_watts

Show this shell only the best two idle devices:

	eval "$(accelctl export env --devices "$(accelctl pick --count 2 --idle)")"

Train on four devices, and keep the account:

	accelctl run --count 4 --report cost.json -- python train.py

# SEE ALSO

*libaccelctl*(3), and the manual in docs/ of the source.
