#!/bin/bash
# A hand-written document builds and runs; each way of spoiling it gets its own message.
small=$HERE/parts/small.xml
# shellcheck disable=SC2086
acc2mncl $FLAGS "$small" -o good
make -s -C good
same 7 "$(good/small || echo $?)"

# refuses MESSAGE SED-SCRIPT
refuses() {
  sed "$2" "$small" >bad.xml
  fails_with "$1" acc2mncl bad.xml -o out
  test ! -e out
}

echo private >secret
refuses "document type" '1a <!DOCTYPE x [<!ENTITY e SYSTEM "secret">]>'
refuses "bad.xml:18:" 's/return/\&e;/'
refuses "bad.xml:" '20,$ d'
refuses "bad.xml:" '$ a <more/>'
refuses "bad.xml:" 'd'
refuses "not UTF-8" 's/return/\xff/'
refuses "hexadecimal" 's/return/␛00/'
refuses "not version 1" 's/version="1"/version="2"/'
refuses "'target' of <acc2mnclProgram> cannot be 'gpu'" 's/"cpu"/"gpu"/'
refuses "unknown pass" 's/target=/last_pass="polish" &/'
refuses "not a plain name" 's|stem="small"|stem="../small"|'
refuses "bad.xml:12:15: error: 'value' of <intConstant> cannot be" 's/"7"/"99999999999999999999"/'
refuses "needs the attribute 'sclass'" 's/sclass="host"//'
refuses "unknown attribute" 's/sclass=/colour="red" &/'
refuses "expected some expression, but found <seven>" 's/intConstant value="7"/seven/'
refuses "expected some expression before" '/value="7"/d'
refuses "text cannot stand here" 's/<body>/&hello/'
refuses "'b' is not in <symbols>" 's/ref="a"/ref="b"/'
refuses "cannot be 'serial'" 's/ref="a"/ref="serial"/'
refuses "an id of its own" '/<id /p'
refuses "contains itself" 's/element_type="int"/element_type="pair"/'
refuses "a subscript needs" 's/<intConstant type="int"/<floatConstant value="0.5" type="double"/'
refuses "not an lvalue" 's/arrayRef/plusExpr/g'
refuses "no compute construct" 's/kind="serial"/kind="update"/'
refuses "do not pair" 's|<pieces>|&<end/>|'
refuses "break is outside" '10,13d; 14d; s|<exprStatement lineno="3">|<breakStatement/>|'
refuses "not an identifier" 's/name="a"/name="a;b"/'

{
  sed -n 1,8p "$small"
  yes '<compoundStatement>' | head -n 100000 || true
} >deep.xml
fails_with "nested past the limit" acc2mncl deep.xml -o out
