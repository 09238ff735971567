# Completes the flags that `hlslc --help` lists, profiles and passes. Anything else is a file.
_hlslc() {
    local word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} choices=
    [ "$previous" != = ] || previous=${COMP_WORDS[COMP_CWORD - 2]}
    case $previous in
    -T) choices=$(echo {ps,vs,gs,hs,ds,cs}_6_{0..8} {ms,as}_6_{5..8} lib_6_{3..8}) ;;
    --passes | --disable-pass | --dump-ir) choices=$("$1" --list-passes | cut -d ' ' -f 1) ;;
    --pack-root) compopt -o dirnames +o default ;;
    esac
    [[ $word != -* ]] || choices=$("$1" --help | grep -oE '^  -[^ =[]+=?')
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "${word#=}")
    [[ ${COMPREPLY[0]-} != *= ]] || compopt -o nospace
}
complete -o default -F _hlslc hlslc
