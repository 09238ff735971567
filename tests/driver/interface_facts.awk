# Reads `spirv-dis --raw-id`, and prints what an application depends on, by name, so that two compilers' modules compare.
$1 == "OpName" { name[$2] = $3 }
$1 == "OpMemberName" { member[$2, $3] = $4 }
$1 == "OpEntryPoint" { print "entry", $2, $4 }
$1 == "OpDecorate" && $3 ~ /^(Binding|DescriptorSet|Location)$/ { decorations[$2, $3] = $4 }
$1 == "OpMemberDecorate" && $4 == "Offset" && member[$2, $3] !~ /@/ { print member[$2, $3], $4, $5 }
$3 == "OpTypePointer" { pointee[$1] = $5 }
# A cbuffer's variable has no name, but its block has.
$3 == "OpVariable" && name[$1] == "\"\"" { name[$1] = name[pointee[$4]] }
$2 == "Version:" { print "version", $3 }

END {
    for (key in decorations) {
        split(key, part, SUBSEP)
        print name[part[1]], part[2], decorations[key]
    }
}
